// What is known of modules and distributions by their names alone.
import { memoize } from '@jidoka/core'

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/))

/** `sys.stdlib_module_names` of Python 3.10 to 3.14, with the private modules that programs do import. */
export const STANDARD = words(
  `abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb
  binascii binhex bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections
  colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes
  curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno
  faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext
  glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io ipaddress
  itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes mmap
  modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator
  optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath
  pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib
  resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr
  socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep struct
  subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this
  threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types
  typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib
  xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
  __future__ __main__ _ast _collections_abc _csv _ctypes _decimal _imp _io _socket _ssl _thread _typeshed _winapi`,
)

/** These are loaded before any folder is searched, so no file can shadow them. */
export const PRELOADED = words('__main__ abc builtins codecs encodings errno gc io itertools os site stat sys time')

/** Packages whose names projects also give to plain folders, and namespaces that many distributions share. */
export const USUAL_FOLDERS = words('airflow alembic azure celery docker google jupyter kubernetes mcp redis supabase')

const PYOBJC = 'objc,AppKit,Cocoa,Foundation,PyObjCTools,Quartz'
/** Each distribution, and after it the modules that no pattern would guess. */
const MODULES = new Map(
  `apache-airflow:airflow attrs:attr beautifulsoup4:bs4 biopython:Bio cx-oracle:cx_Oracle django-cors-headers:corsheaders
  django-filter:django_filters djangorestframework:rest_framework djangorestframework-simplejwt:rest_framework_simplejwt
  dnspython:dns faiss-cpu:faiss faiss-gpu:faiss fonttools:fontTools gitpython:git googleapis-common-protos:google
  google-api-python-client:googleapiclient,apiclient grpcio:grpc grpcio-health-checking:grpc_health grpcio-tools:grpc_tools
  grpcio-reflection:grpc_reflection grpcio-status:grpc_status ipython:IPython levenshtein:Levenshtein
  matplotlib:mpl_toolkits,pylab mysqlclient:MySQLdb opencv-contrib-python:cv2 opencv-contrib-python-headless:cv2
  opencv-python:cv2 opencv-python-headless:cv2 paddlepaddle:paddle pdfminer-six:pdfminer pillow:PIL protobuf:google
  psycopg2-binary:psycopg2 pycryptodome:Crypto pycryptodomex:Cryptodome pygithub:github pygobject:gi
  pyhumps:humps pyjwt:jwt pymongo:bson,gridfs pymupdf:fitz pynacl:nacl pyobjc-core:${PYOBJC} pyobjc:${PYOBJC}
  pyopengl:OpenGL pyopenssl:OpenSSL pypdf2:PyPDF2 pyqt5:PyQt5 pyqt6:PyQt6 pyserial:serial pyside6:PySide6,shiboken6
  pysocks:socks pytelegrambotapi:telebot pytest:_pytest,py python-telegram-bot:telegram pythonnet:clr pyusb:usb
  pywavelets:pywt pywebview:webview pyyaml:yaml pyzmq:zmq scikit-image:skimage scikit-learn:sklearn scikit-optimize:skopt
  pywin32:pythoncom,pywintypes,win32api,win32com,win32con,win32event,win32file,win32gui,win32job,win32process
  setuptools:pkg_resources speechrecognition:speech_recognition uuid7:uuid_extensions
  websocket-client:websocket wxpython:wx z3-solver:z3`
    .split(/\s+/)
    .map((entry) => entry.split(/[:,]/))
    .map(([name = '', ...modules]) => [name, modules]),
)

const FILLER = words('api bin binary cli client core for lib py python python3 sdk')

/** A distribution's name as indexes compare it (PEP 503). */
export function normalize(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-')
}

/** The top-level modules that a distribution very likely installs. */
export const modulesOf = memoize((distribution): readonly string[] => {
  const name = normalize(distribution)
  const bare = name.replace(/^python-|-(?:python|py|sdk)$/g, '')
  const namespace = /^(?:azure|google|opentelemetry|ruamel|zope)(?=-)/.exec(name) ?? []
  return [...[name, bare].map((one) => one.replaceAll('-', '_')), ...namespace, ...(MODULES.get(name) ?? [])]
})

/** Those, and every other name that the usual patterns would give a module of it. */
export const guessesOf = memoize((distribution): readonly string[] => {
  const parts = distribution.split(/[-_.]+/).filter((part) => part !== '' && !FILLER.has(part.toLowerCase()))
  const stems = parts.map((part) =>
    part.replace(/^(?:python|py)(?=...)/i, '').replace(/(?<=...)(?:python|py|\d)$/i, ''),
  )
  const guesses = [...parts, ...stems, parts.join(''), distribution.replace(/[-.]/g, '_')]
  return [...new Set([...modulesOf(distribution), ...guesses, ...guesses.map((guess) => guess.toLowerCase())])]
})

/** Whether a distribution may be the one that installs a module. It errs towards yes. */
export function mayInstall(distribution: string, module: string): boolean {
  const squeeze = (name: string): string => name.toLowerCase().replace(/[-_.]/g, '')
  const [whole, wanted] = [squeeze(distribution), squeeze(module)]
  const [shorter = '', longer = ''] = [whole, wanted].sort((a, b) => a.length - b.length)
  return (
    (shorter.length > 3 && longer.includes(shorter)) ||
    guessesOf(distribution).some((guess) => squeeze(guess) === wanted)
  )
}
