import type { Feature } from '../lib/features';

export default {
  homeSections: [{ order: 15, load: () => import('./NewLessons.svelte') }],
} satisfies Feature;
