#!/usr/bin/env node
require('../lib/start.js').start(process.argv.slice(2));
