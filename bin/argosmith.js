#!/usr/bin/env node
require('../lib/index.js').runCli(process.argv.slice(2));
