# A poller that handles each item of a feed, and carries on where it left off after a restart.
# GET $FEED_URL?after=ID is to answer with the newer items: [{"id": 1, "title": "..."}, ...]
#
#   FEED_URL=https://api.example.com/items phased serve examples/poller.yaml
jobs:
  poll:
    every: ${EVERY:-1m}
    timeout: 50s
    memory: 64M
    env: {FEED: "${FEED_URL}"}
    script: |
      const url = new URL(job.env.FEED);
      url.searchParams.set('after', job.state.cursor ?? 0);
      const reply = await fetch(url);
      if (!reply.ok) throw new Error(`the feed answered ${reply.status}`);

      // job.state is saved only if the run succeeds, so a failed run's items come again.
      for (const item of await reply.json()) {
        console.log(`item ${item.id}: ${item.title}`);
        job.state.cursor = item.id;
      }
