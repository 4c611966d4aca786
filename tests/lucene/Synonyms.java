import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Print each mapping that Lucene's own parser finds in a synonym file. */
public class Synonyms {
  public static void main(String[] arguments) throws Exception {
    var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    var parser =
        new SolrSynonymParser(true, true, new WhitespaceAnalyzer()) {
          @Override
          public void add(CharsRef input, CharsRef output, boolean keepOriginal) {
            out.println((input + "\t" + output).replace('\0', ' '));
            super.add(input, output, keepOriginal);
          }
        };
    parser.parse(Files.newBufferedReader(Path.of(arguments[0])));
    parser.build();
  }
}
