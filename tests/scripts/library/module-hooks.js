const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');

const folder = fs.realpathSync(fs.mkdtempSync(path.join(require('node:os').tmpdir(), 'phased-')));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));
const write = (name, text) => (fs.writeFileSync(path.join(folder, name), text), path.join(folder, name));

const load = Module._extensions['.js'];
Module._extensions['.ts'] = (module, file) => {
  const compile = module._compile;
  module._compile = () => compile.call(module, 'module.exports = "compiled by a tool"', file);
  load(module, file);
};
console.log(require(write('a.ts', '').slice(0, -3)));

const { _resolveFilename, _load } = Module;
Module._resolveFilename = (request, ...rest) => _resolveFilename(request === 'alias' ? 'path' : request, ...rest);
Module._load = (request, parent, isMain) => (request === 'fake' ? [parent === module, isMain] : _load(request, parent, isMain));
console.log(require('alias') === path, require('fake'));

const [head] = Module.wrapper;
Module.wrapper[0] += 'const added = 7;';
console.log(require(write('b.js', 'module.exports = added')));
Module.wrapper[0] = head;

console.log(path.basename(Module._findPath('b', [folder])), Module._findPath('./gone', [folder]));
console.log(Module._resolveLookupPaths('fs', module), Module._resolveLookupPaths('./b', module)[0] === __dirname);
console.log(write('package.json', '{}') === Module.findPackageJSON('./b.js', path.join(folder, 'a.ts')));

const map = { version: 3, sources: ['first.src'], names: [], mappings: 'AAAA;AASI,iBAEE' };
write('c.js.map', JSON.stringify(map));
console.log(new Module.SourceMap(map).findEntry(1, 20), process.sourceMapsEnabled);
process.setSourceMapsEnabled(true);
const compiled = write('c.js', '\nmodule.exports = new Error().stack;\n//# sourceMappingURL=c.js.map\n');
console.log(/[\w.]+:\d+:\d+/.exec(require(compiled))[0], process.sourceMapsEnabled);
console.log(path.basename(Module.findSourceMap(compiled).payload.sources[0]));
