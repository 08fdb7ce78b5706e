package why

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/errlog-dev/errlog/internal/format/packedit"
	"github.com/errlog-dev/errlog/internal/format/whypack"
	"github.com/errlog-dev/errlog/internal/sys/safefile"
	"github.com/errlog-dev/errlog/internal/text/hint"
	"github.com/errlog-dev/errlog/internal/text/pathmatch"
	"github.com/errlog-dev/errlog/internal/why/backend"
	"github.com/errlog-dev/errlog/internal/why/clonestate"
	"github.com/errlog-dev/errlog/internal/why/distill"
	"github.com/errlog-dev/errlog/internal/why/transcript"
)

// pipeline reads transcripts in one goroutine, asks the model in several, and
// files the answers in the order of the transcripts, since a later decision may reverse an earlier one.
type pipeline struct {
	*clone
	options Options
	report  *Report

	slots chan struct{} // one for each chunk that is read and not yet filed
	steps chan func()   // the filing, which alone touches report and progress

	done, total int64
}

// reading is one transcript on its way through the pipeline.
type reading struct {
	source   transcript.Source
	session  clonestate.Session
	before   clonestate.Progress
	progress clonestate.Progress
	failed   []clonestate.Range
	subagent bool
	refused  int64 // all before this offset is what the user refused to have sent
}

type answer struct {
	batch   packedit.Batch
	dropped []string
	err     error
}

func (c *clone) run(ctx context.Context, sources []transcript.Source, o Options, report *Report) {
	if len(sources) == 0 {
		return
	}
	if err := c.backend.Ready(); err != nil && o.DryRun == nil {
		report.fail(err)
		return
	}
	n := c.settings.Distiller.Concurrency
	pl := &pipeline{clone: c, options: o, report: report, slots: make(chan struct{}, n), steps: make(chan func(), 2*n)}
	for _, source := range sources {
		pl.total += source.Size
	}
	report.Sessions = len(sources)
	go func() {
		defer close(pl.steps)
		// What another process is distilling comes last, so that waiting for it holds nothing up.
		busy := slices.DeleteFunc(sources, func(s transcript.Source) bool { return pl.claim(ctx, s, false) })
		for _, source := range busy {
			if !pl.claim(ctx, source, true) {
				pl.steps <- func() { report.Unfinished++ }
			}
		}
	}()
	for step := range pl.steps {
		step()
	}
	pl.tell(pl.total + 1)
}

// tell reports progress. It counts one byte more than there is, so that only the end of a run is 100.
func (pl *pipeline) tell(done int64) {
	if pl.options.Progress != nil {
		pl.options.Progress(int(100*done/(pl.total+1)), 100)
	}
}

// claim sends a transcript down the pipeline, unless another process has it.
func (pl *pipeline) claim(ctx context.Context, source transcript.Source, wait bool) bool {
	r := &reading{session: pl.state.Session(source)}
	release := func() {}
	if pl.options.DryRun == nil {
		var ok bool
		var err error
		if release, ok, err = r.session.Claim(ctx, wait); err != nil {
			pl.steps <- func() { pl.report.fail(err) }
			return true
		} else if !ok {
			return false
		}
	}
	// It may have grown, and been read further, since it was listed.
	if now, ok := transcript.Stat(source.Path); ok {
		source = now
	}
	r.source = source
	r.before, _ = r.session.Progress(source)
	if pl.options.Repair {
		r.before = clonestate.Progress{Replayed: max(r.before.Offset, r.before.Replayed), Earlier: r.before.Earlier}
	}
	r.progress = r.before
	if pl.consent.NoBackfill && pl.leavesEarlier(pl.options) {
		r.refused = r.before.Earlier
		r.progress.Leave(r.refused)
	}
	end, err := pl.read(ctx, r)
	pl.steps <- func() {
		defer release()
		pl.finish(ctx, r, end, err)
	}
	return true
}

// read cuts what is pending into chunks. It returns the empty range at the end.
func (pl *pipeline) read(ctx context.Context, r *reading) (clonestate.Range, error) {
	in, err := transcript.Open(r.source, r.before.From(r.refused))
	if err != nil {
		return clonestate.Range{}, err
	}
	defer in.Close()
	in.Warn = func(message string) { pl.steps <- func() { pl.report.warnf("%s", message) } }
	cutter := &distill.Cutter{Filter: pl.filter, Size: pl.settings.ChunkSize(pl.backend)}
	send := func(chunk distill.Chunk, ok bool) {
		if ok {
			pl.send(ctx, r, cutter, chunk)
		}
	}
	markedRoot := r.session.Mark().Root
	for ctx.Err() == nil {
		record, err := in.Next()
		if errors.Is(err, io.EOF) {
			send(cutter.Flush())
			return clonestate.Range{Start: in.Offset(), End: in.Offset(), Resume: cutter.Resume(in.Offset())}, nil
		} else if err != nil {
			return clonestate.Range{}, err
		}
		record.Dir, r.subagent = cmp.Or(record.Dir, markedRoot), record.Subagent
		at := pl.places.of(context.WithoutCancel(ctx), record)
		at.Branch = cmp.Or(pl.options.Branch, at.Branch)
		switch {
		case at.Root == "", record.Start < r.refused:
		case r.before.Pending(record.Start):
			send(cutter.Add(record, at))
		default:
			send(cutter.Flush())
			cutter.Recall(record, at.Root)
		}
	}
	return clonestate.Range{}, ctx.Err()
}

func (pl *pipeline) send(ctx context.Context, r *reading, cutter *distill.Cutter, chunk distill.Chunk) {
	// A subagent that only looked around decided nothing.
	if r.subagent && !chunk.Edits() {
		return
	}
	pl.slots <- struct{}{}
	request := cutter.Request(chunk, pl.recorded(chunk))
	if show := pl.options.DryRun; show != nil {
		pl.steps <- func() {
			show(Preview{r.source.ID, chunk.Branch, pl.backend.Recipient(), request.System, request.Prompt})
			<-pl.slots
		}
		return
	}
	answered := make(chan answer, 1)
	go func() { answered <- pl.ask(ctx, r, chunk, request) }()
	pl.steps <- func() {
		pl.file(ctx, r, chunk, pl.await(answered, pl.done+chunk.Start))
		pl.tell(pl.done + chunk.End)
		<-pl.slots
	}
}

// ask puts one chunk to the model, and checks the reply.
func (pl *pipeline) ask(ctx context.Context, r *reading, chunk distill.Chunk, request backend.Request) answer {
	// Consent may have been withdrawn or changed while a long run was under way.
	if now, err := pl.state.Consent(); err != nil || now.Backend != pl.consent.Backend || now.Off && !pl.consent.Off {
		return answer{err: errors.New("distilling was turned off or set up anew")}
	}
	reply, err := pl.backend.Ask(ctx, request)
	if err != nil {
		return answer{err: err}
	}
	exists := pl.places.exists(context.WithoutCancel(ctx), chunk.Place)
	batch, dropped, err := distill.Checker{Filter: pl.filter, Chunk: chunk, Session: r.source.Key(), Exists: exists}.Check(reply)
	return answer{batch, dropped, err}
}

// await keeps the progress in view while a model takes its time.
func (pl *pipeline) await(answered <-chan answer, done int64) answer {
	for {
		select {
		case a := <-answered:
			return a
		case <-time.After(time.Second / 2):
			pl.tell(done)
		}
	}
}

// recorded lists the titles that the model may reuse or reverse, newest first:
// the branch's own, then those of other branches that concern the same files.
func (pl *pipeline) recorded(chunk distill.Chunk) []string {
	packs, _ := whypack.Load(safefile.Dir(pl.places.living(chunk.Root))) // filing reports a pack that cannot be read
	var own, others, files []string
	for _, t := range chunk.Turns {
		files = append(files, t.Files...)
	}
	path := whypack.PathFor(chunk.Branch)
	for _, pack := range packs {
		for _, d := range slices.Backward(pack.Decisions) {
			switch {
			case d.SupersededBy != "":
			case pack.Path == path:
				own = append(own, d.Title)
			case slices.ContainsFunc(files, pathmatch.Rooted(d.Touches).Match):
				others = append(others, d.Title)
			}
		}
	}
	return append(own, others...)
}

func (pl *pipeline) file(ctx context.Context, r *reading, chunk distill.Chunk, a answer) {
	part := clonestate.Range{Start: chunk.Start, End: chunk.End, Resume: chunk.Resume()}
	if chunk.End <= r.before.Offset {
		a.batch.Age = packedit.Late
	} else if chunk.End <= r.before.Replayed {
		a.batch.Age = packedit.Replayed
	}
	if a.err == nil && len(a.batch.Drafts) > 0 {
		var changes []packedit.Change
		// An answer that has come is filed even when the time is up.
		changes, a.err = pl.store.File(context.WithoutCancel(ctx), chunk.Branch, a.batch)
		pl.report.filed(chunk.Branch, changes, nil)
	}
	if a.err != nil {
		r.failed = append(r.failed, part)
		if ctx.Err() == nil {
			pl.report.fail(hint.Add(a.err, "that part is not marked done, and the next distill tries it again"))
		}
		return
	}
	for _, reason := range a.dropped {
		pl.report.warnf("dropped a decision of session %s: %s", r.source.ID, reason)
	}
	if !slices.Contains(r.progress.Branches, chunk.Branch) {
		r.progress.Branches = append(r.progress.Branches, chunk.Branch)
	}
	r.progress.Done(part, r.failed)
	pl.report.fail(r.session.SetProgress(r.progress))
}

func (pl *pipeline) finish(ctx context.Context, r *reading, end clonestate.Range, err error) {
	pl.done += r.source.Size
	switch {
	case err == nil && len(r.failed) == 0:
		r.progress.Done(end, nil)
		r.progress.Holes = slices.DeleteFunc(r.progress.Holes, func(h clonestate.Range) bool { return h.End > r.refused })
		r.progress.Size = r.source.Size
	case ctx.Err() != nil:
		pl.report.Unfinished++
	default:
		pl.report.fail(err)
	}
	if pl.options.DryRun == nil {
		pl.report.fail(r.session.SetProgress(r.progress))
	}
}
