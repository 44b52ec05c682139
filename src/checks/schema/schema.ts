// The checks of one object by itself: its schema, the API rules, and the CEL rules of its CRD.

import { groupBy } from '../../base/data';
import type { Workspace } from '../../base/workspace';
import type { Part, Schema } from '../../model/schemas';
import { all } from '../api/constraints';
import { CelJudge } from '../cel/judge';
import { CEL_RULE, reportVerdict } from '../cel/report';
import { Field } from '../field';
import type { Inventory } from '../inventory';
import type { Reporter } from '../reporter';
import type { ApiRule, Report } from '../rule';
import { asChecked } from './defaults';
import { Passed } from './passed';
import { GoPatterns } from './patterns';
import { builtInTable, kindInfoOf, type KindInfo } from './tables';
import { Walk, type WalkContext } from './walk';

export const SCHEMA_RULE = 'schema';

/** What the clusters of one run share. */
export class SharedWork {
  readonly patterns = new GoPatterns();
  readonly judge = new CelJudge();
  readonly passed: Passed;

  constructor(workspace?: Workspace) {
    this.passed = new Passed(workspace);
  }
}

export function checkEachObject(
  inventory: Inventory,
  apiRules: readonly ApiRule[],
  reporter: Reporter,
  shared: SharedWork,
): void {
  let checker: ObjectChecker | undefined;
  for (const root of inventory.objects.filter(({ resource }) => !resource.sealed)) {
    const info = kindInfoOf(inventory, root.resource.object);
    shared.passed.unlessKnown(root.resource, info, inventory.minor, () => {
      const before = reporter.raised;
      (checker ??= new ObjectChecker(inventory, apiRules, reporter, shared)).check(root, info);
      return reporter.raised === before;
    });
  }
}

class ObjectChecker {
  private readonly rules: readonly (ApiRule & { readonly report: Report })[];
  private readonly context: WalkContext;
  private readonly builtIn: Walk;
  private readonly objectMeta: Schema;

  constructor(
    inventory: Inventory,
    apiRules: readonly ApiRule[],
    private readonly reporter: Reporter,
    private readonly shared: SharedWork,
  ) {
    this.rules = apiRules.map((rule) => ({ ...rule, report: reporter.for(rule.name, true) }));
    const hooks = this.rules.flatMap(({ types, report }) =>
      Object.entries(types).map(([title, constraints]) => ({ title, check: all(...constraints), report })),
    );
    this.context = { inventory, patterns: shared.patterns, hooks: groupBy(hooks, ({ title }) => title) };
    const table = inventory.shared(builtInTable);
    this.builtIn = new Walk({ source: 'kubernetes', table }, reporter.for(SCHEMA_RULE, true), this.context);
    this.objectMeta = table.schemas.find(({ title }) => title === 'ObjectMeta') as Schema;
  }

  check(root: Field, info: KindInfo): void {
    const { object } = root.resource;
    if (info.source === 'kubernetes' && info.schema !== undefined) this.builtIn.visitRoot(root, info.schema);
    else {
      this.builtIn.visit(root, 'metadata', object.metadata, this.objectMeta);
      if (info.schema !== undefined) this.checkCustom(root, info, info.schema);
    }
    for (const rule of this.rules) rule.objects?.(root, rule.report);
  }

  /** As in the API server, the CEL rules see only an object that fits its schema. */
  private checkCustom({ resource }: Field, info: KindInfo, schema: Part): void {
    const object = asChecked(resource.object, schema, info.table);
    const root = Field.of({ ...resource, object });
    const reportSchema = this.reporter.for(SCHEMA_RULE, true);
    let fits = true;
    const report: Report = (...finding) => {
      fits = false;
      reportSchema(...finding);
    };
    new Walk(info, report, this.context).visitRoot(root, schema);
    if (!fits) return;
    for (const verdict of this.shared.judge.onCreate(info.table, schema, object))
      reportVerdict(root, verdict, this.reporter.for(CEL_RULE));
  }
}
