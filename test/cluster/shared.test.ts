// The suites that use `sharedCluster()`. Mocha would deal them out to all its workers, each of which would start a cluster.
import '../cli/commands.suite.js';
import '../cli/max-time.suite.js';
import '../cli/mechanisms.suite.js';
import '../cli/past.suite.js';
import './cookbook.suite.js';
import './emergency-stop.suite.js';
import './grpcurl.suite.js';
import './interlock.suite.js';
