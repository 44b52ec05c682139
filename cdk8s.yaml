language: typescript
app: node bin/argosmith.js synth
# cdk8s deletes its output before it runs the app, so it gets a link that stands in for dist/.
output: .argosmith/cdk8s-output
