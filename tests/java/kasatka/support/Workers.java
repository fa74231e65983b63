package kasatka.support;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads whose failures become the test's. */
public final class Workers implements AutoCloseable {
  /** What one thread does. */
  public interface Job {
    void run() throws Exception;
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> jobs = new ArrayList<>();

  public void start(Job job) {
    jobs.add(threads.submit(() -> {
      job.run();
      return null;
    }));
  }

  /** Throws the failure of a job that has already ended. */
  public void check() throws ExecutionException, InterruptedException {
    for (Future<?> job : jobs) {
      if (job.isDone()) {
        job.get();
      }
    }
  }

  /** Waits for every job, and throws the first one's failure. */
  public void join() throws ExecutionException, InterruptedException {
    for (Future<?> job : jobs) {
      job.get();
    }
  }

  public void interrupt() {
    threads.shutdownNow();
  }

  @Override
  public void close() {
    interrupt();
  }
}
