import { scaleLinear } from 'd3-scale'
import { area, line } from 'd3-shape'
import type { ComponentChildren, JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Point, RepositoryOverview } from '../data.js'
import { type Better, Change } from './change.js'
import { baselineOf } from './totals.js'
import { day, minute, number } from './words.js'

interface Props {
  name: string
  /** What stands for the name, such as a link. */
  heading?: ComponentChildren
  repository: RepositoryOverview
  /** Undefined where the point did not count it. */
  valueAt(point: Point): number | undefined
  better?: Better
  note?: string
}

interface Sample {
  point: Point
  value: number
  x: number
}

const DAY_MS = 86_400_000
const STEPS: Readonly<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  Home: -Infinity,
  End: Infinity,
}

/** A figure and its history, on a scale that starts at zero. The pointer or the arrow keys read off earlier values. */
export function Chart({ name, heading = name, repository, valueAt, better, note }: Props): JSX.Element {
  const { history } = repository
  const baseline = baselineOf(repository)
  const [picked, pick] = useState<number | undefined>(undefined)
  const times = history.map(({ at }) => Date.parse(at))
  const span = (times.at(-1) ?? 0) - (times[0] ?? 0)
  const x = scaleLinear(span > 0 ? [times[0] ?? 0, times.at(-1) ?? 0] : [0, history.length - 1], [0, 100])
  const samples = history.flatMap((point, index): Sample | [] => {
    const value = valueAt(point)
    return value === undefined ? [] : { point, value, x: x(span > 0 ? (times[index] ?? 0) : index) }
  })
  const y = scaleLinear([0, Math.max(1, ...samples.map(({ value }) => value))], [100, 0])
  const last = samples.length - 1
  const [first, shown] = [samples[0], samples[picked ?? last]] as [Sample, Sample]
  const when = ({ point }: Sample): string => (span < 3 * DAY_MS ? minute(point.at) : day(point.at))
  const [xOf, yOf] = [(sample: Sample): number => sample.x, (sample: Sample): number => y(sample.value)]
  const dotsAt = (dots: readonly Sample[]): string => dots.map((dot) => `M${xOf(dot)} ${yOf(dot)}h0`).join('')
  const isSparse = samples.length < history.length

  const onPointerMove = ({ currentTarget, clientX }: PointerEvent): void => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect()
    const distances = samples.map((sample) => Math.abs(sample.x - ((clientX - left) / width) * 100))
    pick(distances.lastIndexOf(Math.min(...distances)))
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key]
    if (step === undefined) return
    event.preventDefault()
    pick((at = last) => Math.max(0, Math.min(last, at + step)))
  }

  return (
    <article class="panel chart">
      <h3>{heading}</h3>
      <p class="figure">
        <b>{number(shown.value)}</b>{' '}
        {baseline && picked === undefined && <Change by={shown.value - (valueAt(baseline) ?? 0)} better={better} />}
      </p>
      {last > 0 && (
        <>
          <div
            class="plot"
            role="slider"
            tabIndex={0}
            aria-label={`History of ${name}`}
            aria-valuemin={0}
            aria-valuemax={last}
            aria-valuenow={picked ?? last}
            aria-valuetext={`${number(shown.value)} on ${when(shown)}`}
            onPointerMove={onPointerMove}
            onPointerLeave={() => pick(undefined)}
            onBlur={() => pick(undefined)}
            onKeyDown={onKeyDown}
          >
            <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
              <path class="area" d={area(xOf, 100, yOf)(samples) ?? ''} />
              {baseline && <path class="baseline" d={`M${samples.find(({ point }) => point === baseline)?.x} 0V100`} />}
              <path class={isSparse ? 'line sparse' : 'line'} d={line(xOf, yOf)(samples) ?? ''} />
              {isSparse && <path class="dots" d={dotsAt(samples)} />}
              <path class="dots picked" d={dotsAt([shown])} />
            </svg>
          </div>
          <p class="axis">
            {picked === undefined ? (
              <span>{when(first)}</span>
            ) : (
              <span class="path">{shown.point.commit?.slice(0, 7)}</span>
            )}
            <span>{picked === undefined ? 'latest' : when(shown)}</span>
          </p>
        </>
      )}
      {note && <p class="note">{note}</p>}
    </article>
  )
}
