<script lang="ts">
  import Plug from '@lucide/svelte/icons/plug';
  import { app } from '../lib/app.svelte';
  import { toast } from '../lib/notices.svelte';
  import Banner from '../ui/Banner.svelte';
  import { t } from './agents.messages';
  import { connect, listAgents, listNames } from './agents';

  const ids = $derived(app.overview?.status.unconnected ?? []);
  const tools = $derived(listNames(ids.map((id) => app.toolName(id))));
  // The first run has the question in full.
  const welcoming = $derived(app.writable && !app.overview?.settings.onboarded);
  let busy = $state(false);

  async function connectAll(): Promise<void> {
    const chosen = ids;
    const done = t('connected', { tools });
    await connect(chosen);
    const approval = (await listAgents()).find((agent) => chosen.includes(agent.id) && agent.approval)?.approval;
    toast(done, approval ? 'warning' : 'done', approval);
  }

  async function click(): Promise<void> {
    busy = true;
    await app.act(connectAll);
    busy = false;
  }
</script>

{#if ids.length && !welcoming}
  <Banner icon={Plug} text={t('notConnected', { tools, n: ids.length })}>
    {#if app.writable}<button class="btn" disabled={busy} onclick={click}>{t('connect')}</button>{/if}
  </Banner>
{/if}
