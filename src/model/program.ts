// What main.ts asks for, as plain data. The constructs make it, and the pipeline starts from it.

import type { Data } from '../base/data';
import type { Finding, Place } from '../base/errors/finding';
import type { Workspace } from '../base/workspace';
import type { KustomizationRequest } from './kustomization';
import type { KubeObject, ObjectSelector } from './object';
import type { Pins, RemoteFile, Wanted } from './pins';
import type { ReleaseRequest } from './release';
import type { ClusterModel, Unit } from './units';

/** The context of one run. */
export interface Program {
  readonly workspace: Workspace;
  readonly outdir: string;
  readonly ageRecipients: readonly string[];
  /** Every Cluster of the app by name, picked or not, with its own ageRecipients if it has some. */
  readonly clusterRecipients: ReadonlyMap<string, readonly string[] | undefined>;
  /** Something stands directly in the app, outside every Cluster. */
  readonly hasLooseCharts: boolean;
  /** False if `clusters` is a part that was picked, so that what seems unused may be used elsewhere. */
  readonly isWhole: boolean;
  /** The app was made by a test, so the project's lock file may hold pins that it does not use. */
  readonly isTrial?: boolean;
  /** Pins that stand in for the lock file, which is then neither read nor written. What they lack is resolved anew. */
  readonly trialPins?: Pins;
  /** A last check by the command, given the clusters' objects and all other findings. It is how types are checked. */
  readonly review?: (clusters: readonly ClusterModel[], findings: readonly Finding[]) => readonly Finding[];
  /** The files that main.ts read or imported itself, as far as the command that ran it saw. */
  readonly filesRead: readonly string[];
  readonly clusters: readonly DeclaredCluster[];
  readonly locate: () => Place | undefined;
}

/** A cluster whose units hold only the objects that constructs made. */
export interface DeclaredCluster extends Omit<ClusterModel, 'knownCrds' | 'patchGenerated'> {
  /** In the order of main.ts, each before the charts inside it. */
  readonly charts: readonly DeclaredChart[];
  /** The Cluster's, and then the app's. */
  readonly patches: readonly Patch[];
}

/** What makes objects for a chart, besides its constructs. */
export interface Sources {
  readonly release?: ReleaseRequest;
  readonly kustomization?: KustomizationRequest;
  readonly urls?: readonly Wanted<RemoteFile>[];
}

/** A unit, and what is still to be done for it. */
export interface DeclaredChart extends Sources {
  readonly unit: Unit;
  /** The unit that takes this one's objects once they are complete. */
  readonly host?: Unit;
  /** Merged over the metadata of its Application. */
  readonly applicationMetadata?: Data;
  readonly patches: readonly Patch[];
  /** What its patches reach: its own unit and those of the charts inside it. */
  readonly reach: readonly Unit[];
  /** Objects that the chart takes to exist, whether this app makes them or not. */
  readonly needs: readonly ObjectSelector[];
}

export interface Patch {
  /** The path of the construct that it was given to. */
  readonly subject: string;
  readonly selector: ObjectSelector;
  /** Undefined removes the object. */
  readonly change?: (object: KubeObject) => void;
  readonly locate: () => Place | undefined;
}
