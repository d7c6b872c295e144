package dev.reprise.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/** The Postgres programs on the class path, unpacked once into the user's cache folder. */
final class PostgresBinaries {
  static final String VERSION = "18.7.0";

  private static final Path HOME =
      Path.of(System.getProperty("user.home"), ".cache", "reprise", "postgres-" + VERSION);

  private PostgresBinaries() {}

  /** Runs one of the programs to its end, and throws with its output if it fails. */
  static void run(String program, String... arguments) throws IOException {
    unpackOnce();
    List<String> command = new ArrayList<>();
    if (new UnixSystem().getUid() == 0) {
      // Postgres refuses to run as root. In a new user namespace it has none of root's powers.
      command.addAll(List.of("unshare", "--user"));
    }
    command.add(HOME.resolve("bin").resolve(program).toString());
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    // PGPORT, PGDATA and the like describe the user's own server.
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().put("LC_ALL", "C");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    try {
      // Not onExit, which waits for a thread of the common pool.
      if (process.waitFor() != 0) {
        throw new IOException(program + " failed: " + output.strip());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("Interrupted while running " + program, e);
    }
  }

  private static synchronized void unpackOnce() throws IOException {
    if (Files.exists(HOME)) {
      return;
    }
    Path draft = Files.createTempDirectory(Files.createDirectories(HOME.getParent()), "unpacking");
    try {
      unpackInto(draft);
      Files.move(draft, HOME, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Losing the race against another process is as good as winning it.
      if (!Files.exists(HOME)) {
        throw e;
      }
    } finally {
      Folders.delete(draft);
    }
  }

  private static void unpackInto(Path folder) throws IOException {
    try (var archive = new TarArchiveInputStream(new XZInputStream(openArchive()))) {
      for (TarArchiveEntry entry; (entry = archive.getNextEntry()) != null; ) {
        Path file = entry.resolveIn(folder);
        Files.createDirectories(entry.isDirectory() ? file : file.getParent());
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else if (!entry.isDirectory()) {
          Files.copy(archive, file);
          file.toFile().setExecutable(entry.getName().contains("bin/"));
        }
      }
    }
  }

  private static InputStream openArchive() throws IOException {
    String system = System.getProperty("os.name").startsWith("Mac") ? "darwin" : "linux";
    String processor = System.getProperty("os.arch").equals("aarch64") ? "arm_64" : "x86_64";
    String name = "postgres-" + system + "-" + processor + ".txz";
    InputStream archive = PostgresBinaries.class.getResourceAsStream("/" + name);
    if (archive == null) {
      throw new IOException(name + " is not in this build. Build Reprise on this machine.");
    }
    return archive;
  }
}
