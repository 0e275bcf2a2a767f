import { availableTitles } from '~/service/loans'

export function renderShelf(): string {
  return availableTitles().join('\n')
}
