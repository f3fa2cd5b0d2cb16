import { nodeTarget } from '../node-programs.mjs';

export default () => nodeTarget('node26', { modern: true });
