// `text += tail` reads the variable before it converts the tail, which may assign to that variable.
const BODIES = [
  'text += tail',
  'text = text + tail',
  'const local = tail; text += local',
  '((tail) => (text += tail))(tail)',
];
for (const kind of ['var', 'let'])
  for (const body of BODIES) {
    const run = new Function(
      'other',
      `${kind} text = 'a'; var tail = { toString: () => ((text = other), 'b') }; ${body}; return text;`,
    );
    console.log(kind, body, run('z'), run(1));
  }
