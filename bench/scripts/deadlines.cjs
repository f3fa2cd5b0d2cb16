// A server's request deadlines: among thousands, each is replaced long before it is due.
const LIVE = 5000;
const A_TURN = 1000;
const count = Number(process.argv[2]);
let replaced = 0;
let expired = 0;
const expire = () => expired++;
const deadlines = Array.from({ length: LIVE }, () => setTimeout(expire, 60_000));

function turn() {
  for (let i = 0; i < A_TURN; i++) {
    const slot = ((replaced + i) * 7) % LIVE;
    clearTimeout(deadlines[slot]);
    deadlines[slot] = setTimeout(expire, 60_000);
  }
  replaced += A_TURN;
  if (replaced < count) return setImmediate(turn);
  for (const deadline of deadlines) clearTimeout(deadline);
  console.log(`${replaced} replaced, ${expired} expired`);
}
turn();
