package report

// Headlines are the main counts of each part of the report, for errlog stats.
type Headlines struct {
	Attention struct {
		Undone   int `json:"undone"`
		CameBack int `json:"came_back"`
		OldOpen  int `json:"old_open"`
		Stale    int `json:"stale"`
	} `json:"attention"`
	Held        Held   `json:"held"`
	HotSpots    []Spot `json:"hot_spots"`
	LatestMonth *Month `json:"latest_month"`
	Activity    struct {
		Stopped int `json:"stopped"`
		Mended  int `json:"mended"`
		Denials int `json:"denials"`
		Recalls int `json:"recalls"`
	} `json:"activity"`
}

// Headlines sums the report up.
func (r *Report) Headlines() Headlines {
	h := Headlines{Held: r.Held, HotSpots: []Spot{}}
	h.Attention.Undone, h.Attention.CameBack = len(r.Attention.Undone), len(r.Attention.CameBack)
	h.Attention.OldOpen, h.Attention.Stale = len(r.Attention.OldOpen), len(r.Attention.Stale)
	for _, s := range r.HotSpots.hottest(3) {
		h.HotSpots = append(h.HotSpots, Spot{Path: s.Path, Fixes: s.Fixes, Recurrences: s.Recurrences})
	}
	if len(r.Months) > 0 {
		h.LatestMonth = &r.Months[len(r.Months)-1]
	}
	h.Activity.Stopped, h.Activity.Mended = len(r.Activity.Stopped), r.Activity.Count(Mended)
	h.Activity.Denials, h.Activity.Recalls = r.Activity.Denials, r.Activity.Recalls
	return h
}
