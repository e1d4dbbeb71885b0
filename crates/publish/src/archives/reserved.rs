//! Words that an ecosystem keeps for itself.

/// Names that a JavaScript or TypeScript module cannot declare.
pub const JAVASCRIPT: &str = "\
    arguments await break case catch class const continue debugger default delete do else enum \
    eval export extends false finally for function globalThis if implements import in instanceof \
    interface let new null package private protected public return static super switch this \
    throw true try typeof undefined var void while with yield";

/// Node.js resolves these before it looks for a package.
pub const NODE: &str = "\
    assert async_hooks buffer child_process cluster console constants crypto dgram \
    diagnostics_channel dns domain events fs http http2 https inspector module net node_modules \
    os path perf_hooks process punycode querystring readline repl stream string_decoder sys \
    timers tls trace_events tty url util v8 vm wasi worker_threads zlib";

/// Keywords, and the crates that come with the compiler.
pub const RUST: &str = "\
    abstract alloc as async await become box break const continue core crate do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    proc_macro pub ref return self static std struct super test trait true try type typeof \
    unsafe unsized use virtual where while yield";

/// Keywords, and the standard modules, which Python finds before any installed one.
pub const PYTHON: &str = "\
    abc aifc and annotationlib antigravity argparse array as assert ast async asynchat asyncio \
    asyncore atexit audioop await base64 bdb binascii bisect break builtins bz2 calendar cgi \
    cgitb chunk class cmath cmd code codecs codeop collections colorsys compileall compression \
    concurrent configparser contextlib contextvars continue copy copyreg crypt csv ctypes curses \
    dataclasses datetime dbm decimal def del difflib dis distutils doctest elif else email \
    encodings ensurepip enum errno except faulthandler fcntl filecmp fileinput finally fnmatch \
    for fractions from ftplib functools gc genericpath getopt getpass gettext glob global \
    graphlib grp gzip hashlib heapq hmac html http idlelib if imaplib imghdr imp import \
    importlib in inspect io ipaddress is itertools json keyword lambda lib2to3 linecache locale \
    logging lzma mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt \
    multiprocessing netrc nis nntplib nonlocal not nt ntpath nturl2path numbers opcode operator \
    optparse or os ossaudiodev pass pathlib pdb pickle pickletools pipes pkgutil platform \
    plistlib poplib posix posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc \
    pydoc_data pyexpat queue quopri raise random re readline reprlib resource return rlcompleter \
    runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr \
    socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics \
    string stringprep struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile \
    telnetlib tempfile termios test textwrap this threading time timeit tkinter token tokenize \
    tomllib trace traceback tracemalloc try tty turtle turtledemo types typing unicodedata \
    unittest urllib uu uuid venv warnings wave weakref webbrowser while winreg winsound with \
    wsgiref xdrlib xml xmlrpc yield zipapp zipfile zipimport zlib zoneinfo";

pub fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
