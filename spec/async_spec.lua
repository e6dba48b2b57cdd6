local async = require("pinsh.async")
local errors = require("pinsh.errors")

describe("async", function()
  describe("wait", function()
    it("gives what it is resumed with, at once or later, and only the first time", function()
      async.run(function()
        local at_once = table.pack(async.wait(function(resume)
          resume(1, nil, 3)
          resume("again")
        end))
        assert.same({ 1, nil, 3, n = 3 }, at_once)
        local later = async.wait(function(resume)
          async.after(0, function()
            resume("later")
            resume("again")
          end)
        end)
        assert.equal("later", later)
      end)
    end)
  end)

  describe("run", function()
    it("passes arguments in and every result out", function()
      local function swap(one, other)
        async.sleep(0)
        return other, one
      end
      assert.same({ "b", "a" }, { async.run(swap, "a", "b") })
    end)

    it("raises the task's error with its code", function()
      local ok, problem = pcall(async.run, function()
        async.sleep(0)
        error(errors.new("REFUSED", "no"))
      end)
      assert.same({ false, "REFUSED", "no" }, { ok, problem.code, problem.message })
    end)
  end)

  describe("after", function()
    it("never calls an action that was stopped, or whose stopper went out of scope", function()
      local calls = 0
      local function count()
        calls = calls + 1
      end
      local stop = async.after(0, count)
      stop()
      stop()
      do
        local _ <close> = async.after(0, count)
      end
      async.after(0, count)
      async.run(async.sleep, 5)
      assert.equal(1, calls)
    end)

    it("repeats until the action stops it", function()
      local calls, third = 0, async.event()
      local stop
      stop = async.after(0, function()
        calls = calls + 1
        if calls == 3 then
          stop()
          third:fire()
        end
      end, 1)
      async.run(third.wait, third)
      async.run(async.sleep, 5)
      assert.equal(3, calls)
    end)
  end)

  describe("map", function()
    it("runs all at once, and keeps the order of the items", function()
      local last_started = async.event()
      local results = async.run(async.map, { "a", "b" }, function(item, index)
        if index == 2 then
          last_started:fire()
        end
        last_started:wait()
        return item .. index
      end)
      assert.same({ "a1", "b2" }, results)
      assert.same({}, async.run(async.map, {}, error))
    end)

    it("raises the first error, once all have ended", function()
      local ended = 0
      local ok, problem = pcall(async.run, async.map, { "SLOW", "FAST" }, function(code)
        if code == "SLOW" then
          async.sleep(1)
        end
        ended = ended + 1
        error(errors.new(code, "failed"))
      end)
      assert.same({ false, "FAST", 2 }, { ok, problem.code, ended })
    end)
  end)

  describe("shared", function()
    it("serves those who ask during a run with that run, and later ones with another", function()
      local runs = 0
      local ask = async.shared(function()
        runs = runs + 1
        async.sleep(0)
      end)
      async.run(async.map, { 1, 2, 3 }, ask)
      assert.equal(1, runs)
      async.run(ask)
      assert.equal(2, runs)
    end)

    it("raises the run's error in each of them", function()
      local ask = async.shared(function()
        async.sleep(0)
        error(errors.new("BROKEN", "failed"))
      end)
      local codes = async.run(async.map, { 1, 2 }, function()
        return select(2, errors.try(ask)).code
      end)
      assert.same({ "BROKEN", "BROKEN" }, codes)
    end)
  end)

  describe("an event", function()
    it("calls each listener once, a late one at once, and a stopped one never", function()
      local event, heard = async.event(), {}
      local function listener(name)
        return function()
          table.insert(heard, name)
        end
      end
      event:on(listener("early"))
      event:on(listener("stopped"))()
      event:fire()
      event:fire()
      event:on(listener("late"))
      assert.same({ "early", "late" }, heard)
    end)

    it("lets a listener stop another while it fires", function()
      local event, stoppers, calls = async.event(), {}, 0
      for index = 1, 2 do
        stoppers[index] = event:on(function()
          calls = calls + 1
          stoppers[3 - index]()
        end)
      end
      event:fire()
      assert.equal(1, calls)
    end)

    it("is waited for until it fires, the time is up or the wait is cancelled", function()
      local event, cancel = async.event(), async.event()
      assert.is_false(async.run(event.wait, event, 1))
      async.after(0, function()
        cancel:fire()
      end)
      assert.is_false(async.run(event.wait, event, nil, cancel))
      assert.is_false(async.run(event.wait, event, nil, cancel))
      async.after(0, function()
        event:fire()
      end)
      assert.is_true(async.run(event.wait, event, 600000))
      assert.is_true(async.run(event.wait, event, nil, cancel))
    end)
  end)
end)
