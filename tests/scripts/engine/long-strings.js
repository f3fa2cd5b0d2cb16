// A long concatenation is a tree of pieces inside the engine. It must act as the same text in one piece does.
const digits = '1'.repeat(9000);
const joined = () => digits + '2'.repeat(999) + '3';
const regrouped = () => '1'.repeat(8500) + ('1'.repeat(500) + '2'.repeat(999) + '3');
const whole = [...joined()].join('');

const uses = {
  loose: (text) => [text == whole, whole != text, text == new String(whole), text == BigInt(whole)],
  strict: (text) => [text === whole, Object.is(text, whole), [whole].includes(text), [text].indexOf(whole)],
  order: (text) => [text < whole, text <= whole, text > BigInt(whole), BigInt(whole) >= text],
  map: (text) => [new Map([[whole, 1]]).get(text), new Map([[text, 1]]).get(whole)],
  set: (text) => new Set([text, whole, joined(), regrouped()]).size,
  groups: (text) => Map.groupBy([text, whole], (each) => each).size,
  key: (text) => [{ [whole]: 1 }[text], Symbol.for(text) === Symbol.for(whole)],
  boxed: (text) => [Object(text).length, Object(text)[9999], typeof text],
  json: (text) => JSON.stringify({ [whole]: text }, [text]).length,
  pattern: (text) => [new RegExp(text).test(whole), whole.replace(text, '$&$&').length],
};
for (const [name, use] of Object.entries(uses)) console.log(name, JSON.stringify([use(joined()), use(regrouped())]));
