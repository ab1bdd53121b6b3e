<script lang="ts">
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import type { Stumble } from '../lib/types';
  import { projectPath } from '../project/actions';
  import { t } from './lessons.messages';

  let { project, stumble }: { project: string; stumble: Stumble } = $props();

  function dismiss(event: MouseEvent): void {
    // The second click of a double click would land on the next row.
    if (event.detail > 1) return;
    const path = projectPath(project, `/stumbles/${encodeURIComponent(stumble.id)}/dismiss`);
    void app.act(() => api.post(path), t('dismissed'));
  }
</script>

<div class="row wrap stumble">
  <div class="what">
    <dl>
      {#each ['wrong', 'error', 'right'] as const as part (part)}
        <dt class="muted small">{t(part)}</dt>
        <dd><code><bdi>{stumble[part]}</bdi></code></dd>
      {/each}
    </dl>
    <p class="row wrap muted small">
      <span class="badge warn">{t('stumble')}</span>
      {t('failedIn', { n: stumble.sessions })}
    </p>
  </div>
  {#if app.writable}<button class="btn quiet" onclick={dismiss}>{t('dismiss')}</button>{/if}
</div>

<style>
  .stumble {
    align-items: start;
    justify-content: end;
  }
  .what {
    flex: 1 1 280px;
    min-width: 0;
  }
  dl {
    display: grid;
    grid-template-columns: max-content minmax(0, 1fr);
    align-items: baseline;
    gap: 0 var(--s2);
    margin-bottom: 2px;
  }
</style>
