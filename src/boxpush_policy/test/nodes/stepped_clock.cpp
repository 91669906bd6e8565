// Preloaded, this shifts a process's wall clock by the seconds in the file $CLOCK_OFFSET_FILE.
// libfaketime does the same, but its lock stalls threaded programs for longer than our time limits.
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/time.h>

#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace {

int64_t Offset() {
  static auto* seconds = static_cast<volatile int64_t*>(
      mmap(nullptr, 8, PROT_READ, MAP_SHARED, open(std::getenv("CLOCK_OFFSET_FILE"), O_RDONLY), 0));
  return *seconds;
}

// The kernel knows nothing of the shift, so deadlines are shifted back.
timespec Unshifted(const timespec* deadline) {
  return {deadline->tv_sec - Offset(), deadline->tv_nsec};
}

}  // namespace

extern "C" {

int clock_gettime(clockid_t clock, timespec* now) noexcept {
  static auto real = reinterpret_cast<decltype(&clock_gettime)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int result = real(clock, now);
  if (clock == CLOCK_REALTIME) now->tv_sec += Offset();
  return result;
}

int gettimeofday(timeval* now, void*) noexcept {
  timespec exact;
  const int result = clock_gettime(CLOCK_REALTIME, &exact);
  *now = {exact.tv_sec, exact.tv_nsec / 1000};
  return result;
}

int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                           const timespec* deadline) {
  // A condition may be set to the steady clock, which has counted for far less than 30 years.
  if (deadline->tv_sec < 1'000'000'000) {
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, deadline);
  }
  const timespec real = Unshifted(deadline);
  return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, &real);
}

int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* deadline) noexcept {
  const timespec real = Unshifted(deadline);
  return pthread_mutex_clocklock(mutex, CLOCK_REALTIME, &real);
}

int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
  const timespec real = Unshifted(deadline);
  return sem_clockwait(semaphore, CLOCK_REALTIME, &real);
}
}
