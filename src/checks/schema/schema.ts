// The checks of one object by itself: its schema, the API rules, and the CEL rules of its CRD.

import { groupBy } from '../../base/data';
import type { Part, Schema } from '../../model/schemas';
import { all } from '../api/constraints';
import { CelJudge } from '../cel/judge';
import { CEL_RULE, reportVerdict } from '../cel/report';
import { Field } from '../field';
import type { Inventory } from '../inventory';
import type { ApiRule, Report } from '../rule';
import { asChecked } from './defaults';
import { GoPatterns } from './patterns';
import { builtInTable, kindInfoOf, type KindInfo } from './tables';
import { Walk, type WalkContext } from './walk';

export const SCHEMA_RULE = 'schema';

export class ObjectChecker {
  private readonly rules: readonly (ApiRule & { readonly report: Report })[];
  private readonly context: WalkContext;
  private readonly builtIn: Walk;
  private readonly objectMeta: Schema;
  private readonly judge = new CelJudge();

  constructor(
    private readonly inventory: Inventory,
    apiRules: readonly ApiRule[],
    private readonly reportFor: (rule: string) => Report,
  ) {
    this.rules = apiRules.map((rule) => ({ ...rule, report: reportFor(rule.name) }));
    const hooks = this.rules.flatMap(({ types, report }) =>
      Object.entries(types).map(([title, constraints]) => ({ title, check: all(...constraints), report })),
    );
    this.context = { inventory, patterns: new GoPatterns(), hooks: groupBy(hooks, ({ title }) => title) };
    const table = inventory.shared(builtInTable);
    this.builtIn = new Walk({ source: 'kubernetes', table }, reportFor(SCHEMA_RULE), this.context);
    this.objectMeta = table.schemas.find(({ title }) => title === 'ObjectMeta') as Schema;
  }

  check(root: Field): void {
    const { object } = root.resource;
    const info = kindInfoOf(this.inventory, object);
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
    const reportSchema = this.reportFor(SCHEMA_RULE);
    let fits = true;
    const report: Report = (...finding) => {
      fits = false;
      reportSchema(...finding);
    };
    new Walk(info, report, this.context).visitRoot(root, schema);
    if (!fits) return;
    for (const verdict of this.judge.onCreate(info.table, schema, object))
      reportVerdict(root, verdict, this.reportFor(CEL_RULE));
  }
}
