#!/usr/bin/env node
if (!require('node:fs').existsSync(`${__dirname}/../lib/start.js`)) require('./build.js');
require('../lib/start.js').start(process.argv.slice(2));
