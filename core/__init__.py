"""What every layer needs: errors, progress, words, threads and compiled loops."""
