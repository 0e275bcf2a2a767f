export interface Book {
  title: string
  isLent: boolean
}

const BOOKS: Book[] = [
  { title: 'Toyota Production System', isLent: false },
  { title: 'Out of the Crisis', isLent: true },
]

export function findBooks(test: (book: Book) => boolean): Book[] {
  return BOOKS.filter(test)
}
