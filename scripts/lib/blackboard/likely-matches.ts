// Flows call this on every replay, so it stands apart from the search, which they load only to search.
import type { Recollection } from './memory.ts';
import type { Match } from './search/search.ts';

export const likelyMatches = ({ matches }: Recollection): Match[] =>
  matches.filter(({ verdict }) => verdict !== 'WEAK_SIGNAL');
