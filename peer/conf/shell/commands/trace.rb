# Takes the place of the 2.4 shell's `trace` command, which needs a class that HBase 2.6 lacks.
module Shell
  module Commands
    class Trace < Command
    end
  end
end
