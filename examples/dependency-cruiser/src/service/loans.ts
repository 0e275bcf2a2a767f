import { findBooks } from '~/db'

export function availableTitles(): string[] {
  return findBooks((book) => !book.isLent).map((book) => book.title)
}
