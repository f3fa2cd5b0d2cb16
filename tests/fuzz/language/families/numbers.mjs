// Numbers, where an engine goes from integers to doubles, and the conversions that operators make.

const EDGES = `0 -0 1 -1 2 -2 3 31 32 33 0.5 -0.5 1.5 -2.5 0.49999999999999994 255 256 65535 65504 46341 1073741824 2147483646
  2147483647 -2147483647 -2147483648 2147483648 4294967295 4294967296 4503599627370495.5 9007199254740991 -9007199254740992
  1e21 5e-324 1.7976931348623157e308 NaN Infinity -Infinity`;
const OTHERS = `'' '1' '-0' '0x10' '1e3' 'a' true false null undefined [] [2] Object(3) boxed(0,2) boxed(0,'4')`;
const OPERATORS = '+ + - - * * / % & | ^ << >> >>>';
const PLACES = 'x y captured o.z list[0] ints[0] bytes[0] floats[0]';
// Those whose results the specification fixes to the last bit.
const FUNCTIONS = 'abs ceil floor round trunc sign sqrt fround clz32';

function number(d, depth = 0) {
  if (d.chance(depth * 0.35)) return d.chance(0.3) ? d.word(PLACES) : `(${d.word(d.chance(0.9) ? EDGES : OTHERS)})`;
  const operand = () => number(d, depth + 1);
  return d.weighted([
    [8, () => `(${operand()} ${d.word(OPERATORS)} ${operand()})`],
    [1, () => `(${operand()} ** (${d.word('0 -0 1 2 -1 NaN Infinity -Infinity')}))`],
    [2, () => `(${operand()} ${d.word('< <= > >= == ===')} ${operand()})`],
    [2, () => `(${d.word('- + ~ !')}${operand()})`],
    [2, () => (d.chance(0.5) ? `(${d.word(PLACES)}${d.word('++ --')})` : `(${d.word('++ --')}${d.word(PLACES)})`)],
    [2, () => `(${d.word(PLACES)} ${d.maybe(0.7, d.word(OPERATORS))}= ${operand()})`],
    [2, () => `Math.${d.word(FUNCTIONS)}(${operand()})`],
    [1, () => `Math.${d.word('min max imul')}(${d.several(0, 3, operand).join(', ')})`],
    [1, () => `${d.word('Number.isInteger Number.isSafeInteger isFinite parseInt')}(${operand()})`],
    [1, () => `[${operand()}].${d.word('includes indexOf')}(${operand()})`],
    [0.5, () => `new Map([[${operand()}, 1]]).has(${operand()})`],
  ])[1]();
}

function step(d, label) {
  return d.weighted([
    [6, () => `log(${label}, ${number(d)});`],
    // A statement that drops its result compiles to other instructions.
    [3, () => `${d.word(PLACES)}${d.pick(['++', '--', ` ${d.word('= = += += -= *=')} ${number(d, 2)}`])};`],
    [1, () => `switch (${number(d, 2)}) { case ${number(d, 3)}: log(${label}); case 0: log(${label}, 0); }`],
  ])[1]();
}

export default function generate(d) {
  const edge = () => d.word(EDGES);
  return [
    `${d.word('let var')} x = ${edge()}, y = ${edge()}, captured = ${edge()}, o = { z: ${edge()} }, list = [${edge()}];`,
    'const ints = new Int32Array(1), bytes = new Uint8ClampedArray(1), floats = new Float32Array(1);',
    'later(() => captured);',
    ...d.several(20, 40, (label) => step(d, label)),
    `log('all', ${PLACES.replaceAll(' ', ', ')});`,
  ];
}
