/* Prints a backtrace on SIGSEGV, in the style that the variable STYLE names. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEPTH = 32 };

/* As glibc did up to 2.26, but with no module names, so that only the map can place a frame. */
static void print_with_map(void **frames, int count) {
    fputs("*** Error in `./app': free(): invalid pointer: 0x0000000001c2b010 ***\n", stderr);
    fputs("======= Backtrace: =========\n", stderr);
    /* Skip the handler, the trampoline and the interrupted frame: an abort has only return addresses. */
    for (int i = 3; i < count; i++) fprintf(stderr, "[%p]\n", frames[i]);
    fputs("======= Memory map: ========\n", stderr);
    FILE *map = fopen("/proc/self/maps", "r");
    for (int c; (c = getc(map)) != EOF;) putc(c, stderr);
}

static void print_as_intel_fortran(void **frames, int count) {
    fputs("forrtl: severe (174): SIGSEGV, segmentation fault occurred\n", stderr);
    fputs("Image              PC                Routine            Line        Source\n", stderr);
    for (int i = 0; i < count; i++) {
        Dl_info info = {.dli_fname = "Unknown"};
        dladdr(frames[i], &info);
        fprintf(stderr, "%-17.17s  %016lX  %-17.17s     Unknown  Unknown\n", basename(info.dli_fname),
                (unsigned long)frames[i], info.dli_sname ? info.dli_sname : "Unknown");
    }
}

static void on_signal(int number, siginfo_t *info, void *context) {
    void *frames[DEPTH];
    int count = backtrace(frames, DEPTH - 1);
#ifdef __powerpc64__
    /* Under qemu, backtrace() gives one stale frame in place of the interrupted leaf and its caller. */
    memmove(frames + 4, frames + 3, (count++ - 3) * sizeof *frames);
    frames[2] = (void *)((ucontext_t *)context)->uc_mcontext.gp_regs[32];
    frames[3] = (void *)((ucontext_t *)context)->uc_mcontext.gp_regs[36];
#endif
    const char *style = getenv("STYLE");
    if (style && !strcmp(style, "map")) {
        print_with_map(frames, count);
    } else if (style && !strcmp(style, "intel")) {
        print_as_intel_fortran(frames, count);
    } else {
        fprintf(stderr, "Error: signal %d:\n", number);
        backtrace_symbols_fd(frames, count, STDERR_FILENO);
    }
    _exit(1);
}

__attribute__((constructor)) static void install(void) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO}, NULL);
}
