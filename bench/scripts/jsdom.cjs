// Runs a page under jsdom.
const { JSDOM } = require('jsdom');

JSDOM.fromFile(process.argv[2], { runScripts: 'dangerously' });
