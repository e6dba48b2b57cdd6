-- Java and the JVM's other languages: traces, JUnit, Maven and Gradle.
-- stylua: ignore
return {
  id = "output-java",
  titles = { "<<< FAILURE!", "<<< ERROR!", "^* What went wrong:" },
  failures = { "^Caused by:", "Failure:", "^Tests in error:", "^e: file:" },
  libraries = {
    "at java.", "at javax.", "at jdk.", "at sun.", "at junit.", "at org.junit.", "at org.hamcrest.", "at org.gradle.",
    "at org.apache.maven.", "at org.springframework.", "at kotlin.", "at scala.",
  },
}
