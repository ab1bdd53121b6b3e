import Sparkles from '@lucide/svelte/icons/sparkles';
import type { Feature } from '../lib/features';
import { t } from './entry.messages';

export default {
  // Projects are left out before anything can be sent.
  welcomeSteps: [{ order: 110, load: () => import('./LearnOffer.svelte') }],
  projectSections: [{ order: 120, load: () => import('./RoadmapSection.svelte') }],
  sessionActions: [{ order: 20, load: () => import('./ExtractButton.svelte') }],
  settingsPanes: [
    { order: 46, id: 'models', title: () => t('models'), icon: Sparkles, load: () => import('./ModelsPane.svelte') },
  ],
} satisfies Feature;
