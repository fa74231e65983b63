package programs

import (
	"strings"
	"testing"

	"github.com/tsuna/gohbase/hrpc"
)

func tablesLike(pattern string) (names []string) {
	for _, name := range must(admin.ListTableNames(must(hrpc.NewListTableNames(ctx, hrpc.ListRegex(pattern))))) {
		names = append(names, string(name.Qualifier))
	}
	return names
}

func TestTables(t *testing.T) {
	name := []byte(newTable(t).name)
	expect(t, tablesLike("TestTab.*"), []string{t.Name()})
	families := map[string]map[string]string{"f": nil}
	expectError(t, admin.CreateTable(hrpc.NewCreateTable(ctx, name, families)), "TableExistsException")
	expectError(t, admin.DeleteTable(hrpc.NewDeleteTable(ctx, name)), "TableNotDisabledException")
	check(admin.DisableTable(hrpc.NewDisableTable(ctx, name)))
	check(admin.DeleteTable(hrpc.NewDeleteTable(ctx, name)))
	expect(t, tablesLike("TestTab.*"), nil)
	expectError(t, admin.EnableTable(hrpc.NewEnableTable(ctx, name)), "TableNotFoundException")
}

func TestSnapshots(t *testing.T) {
	tb := newTable(t)
	tb.put("row", "q", "before")
	snapshot := func() *hrpc.Snapshot { return must(hrpc.NewSnapshot(ctx, "saved", tb.name)) }
	check(admin.CreateSnapshot(snapshot()))
	listed := must(admin.ListSnapshots(hrpc.NewListSnapshots(ctx)))
	expect(t, []string{listed[0].GetName(), listed[0].GetTable()}, []string{"saved", tb.name})

	tb.put("row", "q", "after")
	check(admin.DisableTable(hrpc.NewDisableTable(ctx, []byte(tb.name))))
	check(admin.RestoreSnapshot(snapshot()))
	check(admin.EnableTable(hrpc.NewEnableTable(ctx, []byte(tb.name))))
	expect(t, tb.get("row"), []string{"before"})
	check(admin.DeleteSnapshot(snapshot()))
	expect(t, len(must(admin.ListSnapshots(hrpc.NewListSnapshots(ctx)))), 0)
}

func TestCluster(t *testing.T) {
	tb := newTable(t)
	tb.fill()
	status := must(admin.ClusterStatus())
	expect(t, strings.HasPrefix(status.GetHbaseVersion().GetVersion(), "2.6."), true)
	expect(t, len(status.LiveServers) > 0, true)
	expect(t, must(admin.SetBalancer(must(hrpc.NewSetBalancer(ctx, false)))), true)
	expect(t, must(admin.SetBalancer(must(hrpc.NewSetBalancer(ctx, true)))), false)

	// A region's name ends in its encoded name and a dot.
	meta := table{tb.Client, "hbase:meta"}
	regions := keys(meta.open(tb.name+",,", tb.name+",s,"))
	expect(t, len(regions), 3)
	for _, region := range regions {
		check(admin.MoveRegion(must(hrpc.NewMoveRegion(ctx, []byte(strings.Split(region, ".")[1])))))
	}
	expect(t, tb.scan(), rows(0, rowCount))
}
