#include "tests/io/support/Channels.h"

namespace raysum::test {

QString describeFrameAxes(const FrameAxes& axes) {
    QStringList channels;
    for (const ChannelInfo& channel : axes.channels) {
        const QString text = QString::fromStdString(channel.name) +
                             (channel.color ? QString::asprintf("#%06x", *channel.color & 0xFFFFFFU) : QString());
        channels << (text.isEmpty() ? "-" : text);
    }
    QString times;
    for (const double timeS : axes.timesS) {
        times += QString(" %1").arg(timeS);
    }
    return channels.join(", ") + (times.isEmpty() ? QString() : " at" + times + " s");
}

QString firstVoxels(const TempFiles& temp, const QString& name, SourceSettings options) {
    const FrameAxes axes = temp.load(name, options).report.frameAxes;
    QStringList times;
    for (int time = 0; time < axes.timeCount; ++time) {
        QStringList values;
        for (int channel = 0; channel < axes.channelCount; ++channel) {
            options.channel = channel;
            options.time = time;
            values << QString::number(temp.load(name, options).voxels.valueAt(0));
        }
        times << values.join(' ');
    }
    return times.join(" | ");
}

} // namespace raysum::test
