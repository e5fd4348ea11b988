/* Fails in the way that its first argument names, and has no handler unless that says so. */
#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define APART __attribute__((noipa))

int *volatile nowhere;
volatile int count;
pthread_barrier_t started;

APART void store(int *cell) {
    *cell = 1; /* null */
    count++;
}

APART void measure(const char *text) {
    count = strlen(text); /* libc */
}

/* Leaves the return addresses of finished calls on the stack, to mislead a scan. */
APART void litter(int depth) {
    volatile char text[40];
    if (depth > 0) litter(depth - 1);
    count += snprintf((char *)text, sizeof text, "%d", depth);
}

APART void give_up(int code) {
    litter(40);
    if (code) abort(); /* abort */
    count++;
}

/* Has what the finished calls left behind within its own frame. */
APART void roomy(void) {
    char unset[8000];
    count = strlen((char *)nowhere + (unset == (char *)nowhere));
    __asm__ volatile("" : : "r"(unset) : "memory");
}

APART void insist(int size) {
    assert(size < 0); /* assert */
}

APART int descend(int depth) {
    volatile char local[200];
    local[0] = depth;
    return descend(depth + 1) + local[0];
}

APART void smash(void) {
    memset(__builtin_frame_address(0), 'A', 64);
    *nowhere = 1; /* smash */
}

APART void *idle(void *unused) {
    pthread_barrier_wait(&started);
    for (;;) pause();
}

APART void *work(void *how) {
    pthread_barrier_wait(&started);
    usleep(100000);
    if (how) descend(0);
    store(nowhere);
    return NULL;
}

APART void in_threads(void *how) {
    pthread_t thread;
    pthread_barrier_init(&started, NULL, 4);
    for (int i = 0; i < 3; i++) pthread_create(&thread, NULL, idle, NULL);
    pthread_create(&thread, NULL, work, how);
    pthread_join(thread, NULL);
    count++;
}

APART void raise_again(int number) {
    signal(number, SIG_DFL);
    raise(number);
    count++;
}

APART void exchange(void) {
    for (;;) pause();
}

APART void read_input(void) {
    for (;;) sleep(100); /* odd */
}

int main(int argc, char **argv) {
    const char *how = argv[1];
    char secret[64];
    snprintf(secret, sizeof secret, "unpublished-%s", "result");
    if (!strcmp(how, "handler")) sigaction(SIGSEGV, &(struct sigaction){.sa_handler = raise_again, .sa_flags = SA_NODEFER}, NULL);
    if (!strcmp(how, "null") || !strcmp(how, "handler")) store(nowhere);
    if (!strcmp(how, "libc")) measure((char *)nowhere);
    if (!strcmp(how, "abort")) give_up(argc);
    if (!strcmp(how, "stale")) litter(3), roomy();
    if (!strcmp(how, "assert")) insist(argc);
    if (!strcmp(how, "overflow")) descend(0);
    if (!strcmp(how, "smash")) smash();
    if (!strcmp(how, "thread")) in_threads(NULL);
    if (!strcmp(how, "thread-overflow")) in_threads(argv);
    if (!strcmp(how, "heap")) {
        char *volatile block = malloc(20);
        free(block), free(block);
    }
    if (!strcmp(how, "exchange")) exchange();
    if (!strcmp(how, "input")) read_input();
    return secret[count];
}
