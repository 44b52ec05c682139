import { INTO_A_SECRET, finderOf, type LeakRule } from './scan';

const BCRYPT = /\$2[aby]\$\d\d\$[./A-Za-z\d]{53}/;
/** Tokens of GitHub, GitLab, Grafana and Slack, which their issuers mark with a prefix. */
const TOKEN =
  /\b(?:gh[pousr]_[A-Za-z\d]{36}|github_pat_\w{60}|glpat-[-\w]{20}|glsa_[A-Za-z\d]{32}_[a-f\d]{8}|xox[bp]-\d{8,20}-[-\w]{20})/;
const CLUES = ['$2', 'ghp_', 'gho_', 'ghu_', 'ghs_', 'ghr_', 'github_pat_', 'glpat-', 'glsa_', 'xox'];

export const leakCredential: LeakRule = {
  name: 'leak-credential',
  cause: 'a password hash or an access token',
  fix: INTO_A_SECRET,
  finder: finderOf(CLUES, new RegExp(`${BCRYPT.source}|${TOKEN.source}`)),
};
