// Scopes, closures and jumps, in plain functions and in generators.
import expressions from '../expressions.mjs';
import { Program } from '../program.mjs';
import statements from '../statements.mjs';

export default function generate(dice) {
  const p = new Program(dice, { statements, expressions, functions: ['function', 'function', 'function*'] });
  return p.whole((scope) => p.several(3, 6, () => p.block(scope.inner())));
}
