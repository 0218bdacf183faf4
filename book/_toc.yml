format: jb-book
root: index
parts:
  - caption: I. Finding clusters
    numbered: 1
    chapters:
      - file: 01-purpose
      - file: 02-kmeans
      - file: 03-kmeans-failures
      - file: 04-streaming
      - file: 05-local-models
      - file: 06-choosing-k
      - file: 07-hierarchical
      - file: 08-dbscan
  - caption: II. Judging clusters
    numbered: 1
    chapters:
      - file: 09-internal-indices
      - file: 10-external-indices
      - file: 11-wrong-answer
      - file: 12-noise
  - caption: III. Going further
    numbered: 1
    chapters:
      - file: 13-mixtures
      - file: 14-shapes
      - file: 15-stability
      - file: 16-penguins
  - caption: Implementation
    numbered: 1
    chapters:
      - file: 17-making-it-fast
  - caption: IV. Other kinds of data
    numbered: 1
    chapters:
      - file: 18-distances
      - file: 19-many-dimensions
  - caption: Using the course
    chapters:
      - file: exercises
      - file: practice
      - file: teachers
  - caption: Reference
    chapters:
      - file: summary
      - file: glossary
      - file: api
      - file: bibliography
