// Where a pod's spec names ConfigMaps and Secrets, as patterns for `stepsOf`. Each leads to a map that has the name.

const WORDS = Object.entries({ ConfigMap: 'configMap', Secret: 'secret' });

export interface PodReference {
  readonly groupKind: string;
  readonly pattern: string;
}

/** From the spec. */
export const IN_CONTAINERS = referencesAt((word) =>
  ['initContainers', 'containers'].flatMap((list) => [
    `${list}[].env[].valueFrom.${word}KeyRef`,
    `${list}[].envFrom[].${word}Ref`,
  ]),
);

/** From one of its volumes. */
export const IN_VOLUME = referencesAt((word) => [word, `projected.sources[].${word}`]);

/** Both, from the spec. */
export const IN_POD = [
  ...IN_CONTAINERS,
  ...IN_VOLUME.map((each) => ({ ...each, pattern: `volumes[].${each.pattern}` })),
];

function referencesAt(patternsOf: (word: string) => string[]): PodReference[] {
  return WORDS.flatMap(([groupKind, word]) => patternsOf(word).map((pattern) => ({ groupKind, pattern })));
}
