# What scripts expect to find. interpreter.cc defines __run and __wait, and calls __define_command for each command.

# The names of HBase's options. Commands refuse those that they do not take.
%w[
  ALL_METRICS ALLOW_PARTIAL_RESULTS ATTRIBUTES AUTHORIZATIONS BATCH BLOCKCACHE BLOCKSIZE BLOOMFILTER CACHE CACHE_BLOCKS
  CACHE_BLOOMS_ON_WRITE CACHE_DATA_ON_WRITE CACHE_INDEX_ON_WRITE COLUMN COLUMNS COMPACTION_ENABLED COMPRESS_TAGS
  COMPRESSION COMPRESSION_COMPACT CONFIGURATION CONSISTENCY DATA_BLOCK_ENCODING DFS_REPLICATION DURABILITY ENCRYPTION
  ENCRYPTION_KEY EVICT_BLOCKS_ON_CLOSE FILTER FLUSH_POLICY FORMATTER FORMATTER_CLASS IN_MEMORY IN_MEMORY_COMPACTION
  INDEX_BLOCK_ENCODING INTERVAL IS_MOB ISOLATION_LEVEL KEEP_DELETED_CELLS LIMIT MAX_FILESIZE MAX_RESULT_SIZE MAXLENGTH
  MEMSTORE_FLUSHSIZE MERGE_ENABLED METADATA METHOD METRICS MIN_VERSIONS MOB_THRESHOLD NAME NEW_VERSION_BEHAVIOR NONE
  NORMALIZATION_ENABLED NUMREGIONS PREFETCH_BLOCKS_ON_OPEN PRIORITY RAW READ_TYPE READONLY REGION_REPLICA_ID
  REGION_REPLICATION REPLICATION_SCOPE REVERSED ROWPREFIXFILTER SPLIT_ENABLED SPLIT_POLICY SPLITALGO SPLITS SPLITS_FILE
  STARTROW STOPROW STORAGE_POLICY TIMERANGE TIMESTAMP TTL VERSIONS VISIBILITY
].each { |name| Object.const_set(name, name.freeze) }
STARTKEY = STARTROW
ENDKEY = ENDROW = STOPROW

class Interrupt < Exception; end

class SystemExit < Exception
  attr_accessor :status
end

module Hbase
  class Table
    attr_reader :name

    def initialize(name)
      @name = name
    end

    def to_s
      "Hbase::Table - #{name}"
    end
    alias inspect to_s
  end
end

# Commands belong to the top-level object alone, or every value would seem to have `get` and `count`.
def __define_command(name, on_table)
  define_singleton_method(name) { |*args| __run(name, args) }
  Hbase::Table.define_method(name) { |*args| __run(name, [@name, *args]) } if on_table
end

def self.method_missing(name, *)
  raise NameError, "Java classes (#{name}...) cannot be used in this shell" if %i[org java com java_import].include?(name)

  raise NoMethodError, "unknown command or variable #{name}; put names in quotes, and type help for the commands"
end

def Object.const_missing(name)
  raise NameError, "unknown option or constant #{name}; check its spelling, or put it in quotes if it is a name"
end

module Kernel
  def exit(status = 0)
    status = status ? 0 : 1 unless status.is_a?(Integer)
    raise SystemExit.new('exit').tap { |error| error.status = status }
  end
  alias quit exit

  def sleep(seconds)
    __wait((seconds * 1000).to_i)
    seconds.round
  end

  # mruby cannot be interrupted from outside, so this loop looks for Ctrl-C itself.
  alias __loop loop
  def loop(&block)
    return __loop unless block

    __loop do
      __wait(0)
      block.call
    end
  end
end
