// The two readers of a source map's `mappings` take any text, and agree on every place in a sound one. See engine.c.
(require) => {
  const { decode } = require('webapi/encoding/codec.js');
  const { SourceMap } = require('node/modules/source-maps.js');
  const native = require('native:source_maps');
  /** Segments of four numbers, whose columns rise. */
  const SOUND = /^(?:(?:[CEGIKMOQSUWYace](?:[g-z]?[A-Za-f]){3})?[,;])*$/;

  return (bytes) => {
    const mappings = decode(bytes, 'latin1');
    const map = new SourceMap({ mappings, sources: [] });
    native.set('mapped', mappings);
    for (let line = 0; line < 4; line++) {
      const { generatedLine, originalLine, originalColumn } = map.findEntry(line, 1e6);
      const place = native.original('mapped', line + 1, 1e6);
      if (generatedLine !== line || originalLine === undefined || !SOUND.test(mappings)) continue;
      if (`${place}` !== `${[originalLine + 1, originalColumn + 1]}`) throw new Error(`they disagree on line ${line}`);
    }
  };
};
