import { dirname, join } from 'node:path'
import { groupBy } from '@jidoka/core'
import { type Finding, normalizeText } from '@jidoka/core/engine'
import type { Diagnostic } from 'vscode-languageserver/node'
import { configDiagnostic, diagnosticOf } from './diagnostics.js'
import type { Editor } from './editor.js'
import { type EditorFiles, readSaved } from './files.js'
import type { TextDocument } from './library.js'
import { pathIn, type Place, placeOf } from './places.js'
import { Project } from './project.js'

const keyOf = (place: Place | undefined): string => JSON.stringify(place ?? null)

/** The projects that the editor works in, and what it has been shown of them. */
export class Projects {
  readonly #open = new Map<string, Project>()
  /** By URI, what was last sent, and for which project. */
  readonly #shown = new Map<string, { project: Project; json: string }>()

  constructor(
    private readonly editor: Editor,
    private readonly files: EditorFiles,
  ) {}

  /** Opens the projects of the editor's folders and files, closes those that are gone, and looks at the disk. */
  refresh(): void {
    const { files } = this
    const wanted = [
      ...files.folders.map((folder) => placeOf(folder)),
      ...[...files.buffers.keys()].map((file) => this.#placeOf(file)),
    ]
    const places = new Map(wanted.flatMap((place) => (place ? [[keyOf(place), place] as const] : [])))
    for (const [key, project] of this.#open) {
      const { root } = project.place
      // One whose last file is closed stays, and so do its findings.
      const stays = places.has(key) || (files.isInFolders(root) && keyOf(placeOf(root, files.folders)) === key)
      if (stays) void project.disk.look()
      else this.#close(key, project)
    }
    for (const [key, place] of places) {
      if (this.#open.has(key)) continue
      const project: Project = new Project(place, this.editor, () => this.#publish(project))
      this.#open.set(key, project)
      for (const [file, buffer] of files.buffers) this.edit(file, buffer, [project])
    }
    for (const project of this.#open.values()) this.#publish(project)
  }

  /** Asks each project to look for changes on disk. */
  look(): void {
    for (const { disk } of this.#open.values()) void disk.look()
  }

  edit(file: string, buffer: TextDocument, among: Iterable<Project> = this.#open.values()): void {
    const text = buffer.getText()
    for (const [project, path] of this.#readersOf(file, among))
      project.edit(path, text, readSaved(file)?.text === normalizeText(text))
  }

  closeFile(file: string): void {
    for (const [project, path] of this.#readersOf(file, this.#open.values())) project.closeFile(path)
  }

  /** The project whose findings a file shows: of those around it, the innermost. */
  ownerOf(file: string): Project | undefined {
    const around = [...this.#open.values()].filter(({ place }) => pathIn(place.root, file) !== undefined)
    return around.sort((a, b) => b.place.root.length - a.place.root.length)[0]
  }

  closeAll(): void {
    for (const project of this.#open.values()) project.close()
    this.#open.clear()
  }

  #close(key: string, project: Project): void {
    project.close()
    this.#open.delete(key)
    this.#send(project, new Map())
  }

  #placeOf(file: string): Place | undefined {
    return this.files.isInFolders(file) ? placeOf(dirname(file), this.files.folders) : undefined
  }

  /** The projects of a file's repository, since a rule may follow an import or a link from one into another. */
  #readersOf(file: string, projects: Iterable<Project>): [Project, string][] {
    const top = placeOf(dirname(file), this.files.folders)?.top
    return [...projects].flatMap((project) => {
      const path = project.place.top === top ? pathIn(project.top, file) : undefined
      return path === undefined ? [] : [[project, path]]
    })
  }

  #publish(project: Project): void {
    if (!project.outcome) return
    const { result, configFault } = project.outcome
    const { buffers } = this.files
    // An open file gets an answer to each edit, also an empty one.
    const byFile = new Map<string, Diagnostic[]>(
      [...buffers.keys()].filter((file) => this.ownerOf(file) === project).map((file) => [file, []]),
    )
    for (const [file, findings] of groupBy(result?.findings ?? [], (finding: Finding) =>
      join(project.top, finding.file),
    )) {
      const text = buffers.get(file)?.getText()
      if ((this.ownerOf(file) ?? project) === project)
        byFile.set(
          file,
          findings.map((finding) => diagnosticOf(finding, text)),
        )
    }
    if (configFault) byFile.set(join(project.top, configFault.path), [configDiagnostic(configFault.message)])
    this.#send(project, byFile)
  }

  /** Sends what differs from the last time, and clears the project's other files. */
  #send(project: Project, byFile: ReadonlyMap<string, Diagnostic[]>): void {
    const { connection } = this.editor
    const reports = [...byFile].map(([file, diagnostics]) => ({
      uri: this.files.uriOf(file),
      version: this.files.buffers.get(file)?.version,
      diagnostics,
    }))
    const uris = new Set(reports.map(({ uri }) => uri))
    for (const [uri, shown] of this.#shown) {
      if (shown.project !== project || uris.has(uri)) continue
      this.#shown.delete(uri)
      void connection.sendDiagnostics({ uri, diagnostics: [] })
    }
    for (const report of reports) {
      const json = JSON.stringify(report)
      if (this.#shown.get(report.uri)?.json !== json) void connection.sendDiagnostics(report)
      this.#shown.set(report.uri, { project, json })
    }
  }
}
