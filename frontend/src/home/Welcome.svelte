<script lang="ts">
  import { api } from '../lib/api';
  import { app } from '../lib/app.svelte';
  import { t as common } from '../lib/common.messages';
  import { parts } from '../lib/features';
  import { resource } from '../lib/resource.svelte';
  import type { Agent, SetupStep, Status, ToolStatus } from '../lib/types';
  import FixButtons from '../project/FixButtons.svelte';
  import { t as project } from '../project/project.messages';
  import Check from '../ui/Check.svelte';
  import Lazy from '../ui/Lazy.svelte';
  import ToolName from '../ui/ToolName.svelte';
  import ChooseProjects from './ChooseProjects.svelte';
  import { t } from './home.messages';

  let { status }: { status: Status } = $props();
  const before = parts('welcomeSteps').filter(({ order }) => order < 100);
  const after = parts('welcomeSteps').filter(({ order }) => order >= 100);
  const importing = $derived(status.import !== null);
  const scan = resource(() => api.get<{ tools: ToolStatus[] }>('/tools'), { live: false });
  // Deliveries ask git about every project, which would only slow a running import.
  const setup = resource(async () => (importing ? [] : await stepsLeft()));
  const found = $derived(scan.value?.tools.filter((tool) => tool.transcripts > 0) ?? []);

  /** Leaves out the tools that the open question would connect. */
  async function stepsLeft(): Promise<SetupStep[]> {
    const [{ steps }, { agents }] = await Promise.all([
      api.get<{ steps: SetupStep[] }>('/setup'),
      api.get<{ agents: Agent[] }>('/connect'),
    ]);
    return steps.filter(({ tool, fixes }) => !fixes.includes('hook') || !agents.some(({ id }) => id === tool));
  }

  function useFiles(on = false): void {
    void app.act(() => app.save({ inject: on ? 'files' : 'auto' }));
  }
</script>

<section class="panel divided" aria-labelledby="welcome">
  <div class="intro stack tight">
    <h2 id="welcome">{t('welcome')}</h2>
    <p class="muted">{t('intro')}</p>
    {#if found.length}
      <ul class="row wrap">
        {#each found as tool (tool.id)}
          <li class="well row">
            <ToolName id={tool.id} /><span class="muted">{common('transcripts', { n: tool.transcripts })}</span>
          </li>
        {/each}
      </ul>
    {/if}
    {#if status.import}
      <label class="muted small">
        {t('importing')}<progress value={status.import.done} max={status.import.total}></progress>
      </label>
    {/if}
  </div>
  {#each before as { load } (load)}<Lazy {load} props={{}} />{/each}
  <ChooseProjects />
  {#each after as { load } (load)}<Lazy {load} props={{}} />{/each}
  {#each setup.value ?? [] as step, index (index)}
    <div class="padded stack tight">
      <p>
        {t('needsStep', {
          tool: app.toolName(step.tool),
          projects:
            step.projects.length > 3
              ? common('projects', { n: step.projects.length })
              : step.projects.map(({ name }) => name).join(', '),
        })}
      </p>
      <FixButtons delivery={step} projects={step.projects.map(({ id }) => id)} />
    </div>
  {/each}
  <div class="padded">
    <Check bind:checked={() => app.overview?.settings.inject === 'files', useFiles} help={project('help_files')}>
      {t('inFiles')}
    </Check>
  </div>
  <div class="padded row">
    <p class="grow muted">
      {t('soFar', {
        sessions: common('sessions', { n: status.sessions }),
        projects: common('projects', { n: status.projects }),
      })}
    </p>
    <button class="btn" onclick={() => app.act(() => app.save({ onboarded: true }))}>{t('done')}</button>
  </div>
</section>

<style>
  section {
    margin-bottom: var(--s2);
  }
  .intro {
    padding: var(--s4);
  }
  h2 {
    font-size: 16px;
    letter-spacing: -0.01em;
  }
  ul {
    margin-top: var(--s1);
  }
  li.well {
    padding: 6px var(--s3);
  }
</style>
