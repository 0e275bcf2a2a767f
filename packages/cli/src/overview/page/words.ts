export const number = (value: number): string => value.toLocaleString('en')

export const count = (amount: number, noun: string, plural = `${noun}s`): string =>
  `${number(amount)} ${amount === 1 ? noun : plural}`

export const day = (time: string): string =>
  new Date(time).toLocaleDateString('en', { year: 'numeric', month: 'short', day: 'numeric' })

export const minute = (time: string): string =>
  new Date(time).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' })
