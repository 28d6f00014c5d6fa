"""Which system calls a student's process may make, enforced with seccomp.

Only what is listed is allowed, so calls that later kernels add stay closed. The filter also
covers what an old Landlock does not: truncation, sockets and signals.
"""

import errno
import fcntl
import os
import socket
import termios
from contextlib import suppress

from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NE, Arg, SyscallFilter

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    copy_file_range close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate
    fadvise64 stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir
    unlink unlinkat rename renameat renameat2 symlink symlinkat creat
    brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending
    sigaltstack alarm pause setitimer getitimer restart_syscall
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    fork vfork execve wait4 waitid exit exit_group
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getpeername getsockopt shutdown
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getrusage getrandom getpriority uname sysinfo
"""
# Landlock does not guard these, and copying a file calls them: they succeed and do nothing.
_IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes
    listxattr llistxattr flistxattr flock
"""
# The C library falls back to an older call when it is told that these do not exist.
_ABSENT = "clone3 openat2 pidfd_open"

_NEW_NAMESPACES = 0x7E020000
_CLONE_PARENT = 0x8000
_SOCKET_TYPE = 0xF
_IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX")
_FCNTLS = ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_GETLK")


def common_filter() -> SyscallFilter:
    """The rules that are the same for every process, built once before forking."""
    rules = SyscallFilter(ERRNO(errno.EPERM))
    for names, action in ((_ALLOWED, ALLOW), (_IGNORED, ERRNO(0)), (_ABSENT, ERRNO(errno.ENOSYS))):
        for name in names.split():
            # An older libseccomp does not know the newest calls, which then stay closed.
            with suppress(ValueError, OSError):
                rules.add_rule(action, name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Opening to read with O_TRUNC would empty a file that is only readable.
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    # Like the ignored calls, but for "this path, now": told that it worked, `Path.touch` would
    # take the file to exist, and not make it.
    for condition in (Arg(1, EQ, 0), Arg(2, NE, 0)):
        rules.add_rule(ERRNO(0), "utimensat", condition)
    for name in _IOCTLS:
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, name)))
    for name in _FCNTLS:
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, name)))
    # SQLite locks its file; the lock is pretended, so that no shared file can be held.
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        rules.add_rule(ERRNO(0), "fcntl", Arg(1, EQ, command))
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _NEW_NAMESPACES | _CLONE_PARENT, 0))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    stream = Arg(1, MASKED_EQ, _SOCKET_TYPE, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    return rules


def restrict_syscalls(rules: SyscallFilter, are_signals_scoped: bool) -> None:
    """Where Landlock keeps signals inside, a process may signal its children; else only itself."""
    targets = [] if are_signals_scoped else [Arg(0, EQ, os.getpid())]
    for name in ("kill", "tgkill"):
        rules.add_rule(ALLOW, name, *targets)
    rules.load()
