// Writes every table that comes from Argo CD's releases.
//   npx tsx scripts/argocd-tables.mts CLONE    CLONE is a git clone of argoproj/argo-cd, with its tags

await import('./argocd-flags.mts');
await import('./argocd-settings.mts');
