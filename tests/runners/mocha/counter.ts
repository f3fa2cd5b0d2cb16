export let count: number,
  step = 1;
export const { first } = { first: 0 };
export const stepSize = () => step;

export function next() {
  return (count = (count ?? first) + stepSize());
}
