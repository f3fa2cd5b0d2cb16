# A webhook receiver. Requests queue and run one at a time, and a restart loses none.
#
#   DEPLOY_TOKEN=$(openssl rand -hex 16) phased serve examples/webhook.yaml
#   curl -H "Authorization: Bearer $DEPLOY_TOKEN" -d '{"ref": "v1.2.0"}' http://127.0.0.1:9464/hooks/deploy
#
# The same token works as the secret of a webhook at GitHub, Gitea or GitLab.
listen: 127.0.0.1:${PORT:-9464}

jobs:
  deploy:
    webhook: {token: "${DEPLOY_TOKEN}", max_body: 64K}
    timeout: 10m
    script: |
      const { ref } = JSON.parse(job.event.body);
      if (!/^[\w./-]+$/.test(ref ?? '')) throw new Error('the body has no usable "ref"');
      console.log(`deploying ${ref}, after ${job.state.ref ?? 'nothing'}`);
      job.state.ref = ref;
